import { expect, test } from '@playwright/test';

test('a sign-in link is sent', async ({ page }) => {
  await page.goto('/login');
  await page.getByLabel('Email address').fill('tea@example.com');
  await page.getByRole('button', { name: 'Send me a link' }).click();
  await expect(page.getByText('Check your inbox')).toBeVisible();
});
