import { trailblaze } from "@trailblaze/scripting";

/** Closes the special offer if it is showing. */
export const shop_dismissOffer = trailblaze.tool({ supportedPlatforms: ["web"] }, async (_, ctx) =>
  ctx.tools.runIf({
    condition: { selector: { web: { ariaRole: "dialog", ariaNameRegex: "Special offer" } } },
    then: [{ web_click: { ref: 'button "No thanks"' } }],
  }),
);
