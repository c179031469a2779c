import type { ReactElement } from 'react';

export function Home(): ReactElement {
  return <h1>Welcome to the tea shop</h1>;
}
