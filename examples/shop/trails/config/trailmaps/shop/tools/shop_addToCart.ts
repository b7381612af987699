import { trailblaze } from "@trailblaze/scripting";
import type { Product } from "./products";

interface AddToCart {
  /** What to buy. */
  product: Product;
  /**
   * How many.
   * @default 1
   */
  quantity?: number;
}

/** Puts a product in the cart. */
export const shop_addToCart = trailblaze.tool<AddToCart>(
  { supportedPlatforms: ["web"] },
  async ({ product, quantity = 1 }, ctx) => {
    for (let added = 0; added < quantity; added++) {
      await ctx.tools.web_click({ ref: `button "Add ${product}"` });
    }
    return `Added ${quantity} × ${product}`;
  },
);
