import type { Locator, Page } from '@playwright/test';

export class CheckoutPage {
  constructor(private readonly page: Page) {}

  async open(): Promise<void> {
    await this.page.goto('/checkout');
  }

  async pay(): Promise<void> {
    await this.page.getByTestId('pay-now').click();
  }

  receipt(): Locator {
    return this.page.getByTestId('receipt');
  }
}
