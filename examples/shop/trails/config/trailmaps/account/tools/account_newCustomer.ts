import { trailblaze } from "@trailblaze/scripting";

interface NewCustomer {
  /** Starts the address. */
  name: string;
}

interface Customer {
  email: string;
}

/** Makes up an unused email address, and remembers it as `customer`. */
export const account_newCustomer = trailblaze.tool<NewCustomer, Customer>(async ({ name }, ctx) => {
  const email = `${name.toLowerCase()}+${Date.now()}@example.com`;
  ctx.memory.set("customer", email);
  return { email };
});
