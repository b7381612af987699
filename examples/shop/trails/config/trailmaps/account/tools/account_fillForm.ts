import { trailblaze } from "@trailblaze/scripting";
import { fillForm, type Credentials } from "./form";

/** Fills in the sign-in form without submitting it. */
export const account_fillForm = trailblaze.tool<Credentials>(
  { supportedPlatforms: ["web"], sensitiveArgNames: ["password"] },
  async (credentials, ctx) => {
    await fillForm(ctx, credentials);
    return "Filled in the form.";
  },
);
