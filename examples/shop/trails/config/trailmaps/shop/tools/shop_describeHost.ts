import { trailblaze } from "@trailblaze/scripting";

/** Says which machine the tests run on, and remembers its system as `system`. */
export const shop_describeHost = trailblaze.tool({ requiresHost: true }, async (_, ctx) => {
  const argv = ctx.host.os === "windows" ? ["cmd", "/c", "ver"] : ["uname", "-s"];
  const system = (await ctx.tools.exec({ argv })).trim();
  ctx.memory.set("system", system);
  return `${ctx.host.os} on ${ctx.host.arch}, which calls itself ${system}`;
});
