import { type ReactElement, useState } from 'react';
import { Total } from '../components/Total';
import { teas } from '../teas';

export function Cart(): ReactElement {
  const [packs, setPacks] = useState(1);
  return (
    <>
      <h1>Your cart</h1>
      <button onClick={() => setPacks(packs + 1)}>Add another pack</button>
      <Total cents={packs * teas[0].cents} />
    </>
  );
}
