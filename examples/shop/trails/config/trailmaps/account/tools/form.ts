import type { ToolContext } from "@trailblaze/scripting";

export interface Credentials {
  /** The customer's email address. */
  email: string;
  /** Any password will do in the example shop. */
  password: string;
}

/** Shared by account_signIn and account_fillForm. */
export async function fillForm(ctx: ToolContext, { email, password }: Credentials): Promise<void> {
  await ctx.tools.web_type({ ref: 'textbox "Email"', text: email });
  await ctx.tools.web_type({ ref: "css=#password", text: password });
}
