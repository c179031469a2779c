import type { ReactElement } from 'react';

export function Total({ cents }: { cents: number }): ReactElement {
  return <output data-testid="order-total">${(cents / 100).toFixed(2)}</output>;
}
