import { type ReactElement, useState } from 'react';
import { PayButton } from '../components/PayButton';
import { Total } from '../components/Total';
import { teas } from '../teas';

export function Checkout(): ReactElement {
  const [paid, setPaid] = useState(false);
  if (paid) return <p data-testid="receipt">Thank you for your order</p>;
  return (
    <>
      <Total cents={teas[0].cents} />
      <PayButton onPaid={() => setPaid(true)} />
    </>
  );
}
