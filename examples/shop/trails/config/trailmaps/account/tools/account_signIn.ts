import { trailblaze } from "@trailblaze/scripting";
import { fillForm, type Credentials } from "./form";

/** Signs in from any page of the shop, and remembers who as `customer`. */
export const account_signIn = trailblaze.tool<Credentials>(
  { supportedPlatforms: ["web"], sensitiveArgNames: ["password"] },
  async (credentials, ctx) => {
    await fillForm(ctx, credentials);
    await ctx.tools.web_click({ ref: 'button "Sign in"' });
    await ctx.tools.web_verifyElementVisible({ ref: 'heading "Welcome back"' });
    ctx.memory.set("customer", credentials.email);
    return `Signed in as ${credentials.email}`;
  },
);
