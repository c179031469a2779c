import { expect, test } from '@playwright/test';
import { CheckoutPage } from './pages/checkout';

test('paying gives a receipt', async ({ page }) => {
  const checkout = new CheckoutPage(page);
  await checkout.open();
  await checkout.pay();
  await expect(checkout.receipt()).toHaveText('Thank you for your order');
});
