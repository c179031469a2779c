import { expect, test } from '@playwright/test';

test('searching narrows the teas', async ({ page }) => {
  await page.goto('/teas');
  await page.getByPlaceholder('Find a tea').fill('sen');
  await expect(page.getByTestId('tea-row')).toHaveText(['Sencha']);
});
