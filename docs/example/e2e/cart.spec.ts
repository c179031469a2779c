import { expect, test } from '@playwright/test';

test('a second pack doubles the total', async ({ page }) => {
  await page.goto('/cart');
  await page.getByRole('button', { name: 'Add another pack' }).click();
  await expect(page.getByTestId('order-total')).toHaveText('$9.00');
});
