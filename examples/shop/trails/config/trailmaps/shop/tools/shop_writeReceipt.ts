import { trailblaze } from "@trailblaze/scripting";

interface Receipt {
  /** A line for the bottom of the receipt. */
  note?: string;
}

/** Returns a receipt for the customer in memory. */
export const shop_writeReceipt = trailblaze.tool<Receipt>(async ({ note }, ctx) => {
  const customer = ctx.memory.get("customer");
  if (!customer) throw new Error("no customer is in memory yet");
  return `Receipt for ${customer}. ${note ?? ""}`.trim();
});
