import type { ReactElement } from 'react';

export function PayButton({ onPaid }: { onPaid: () => void }): ReactElement {
  return (
    <button data-testid="pay-now" onClick={onPaid}>
      Pay now
    </button>
  );
}
