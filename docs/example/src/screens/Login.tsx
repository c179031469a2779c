import { type ReactElement, useState } from 'react';

export function Login(): ReactElement {
  const [sent, setSent] = useState(false);
  if (sent) return <p>Check your inbox</p>;
  return (
    <form action={() => setSent(true)}>
      <label>
        Email address <input type="email" required />
      </label>
      <button>Send me a link</button>
    </form>
  );
}
