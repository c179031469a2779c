import { expect, test } from '@playwright/test';

test('the shop opens', { tag: '@smoke' }, async ({ page }) => {
  await page.goto('/');
  await expect(page.getByRole('heading', { name: 'Welcome to the tea shop' })).toBeVisible();
});
