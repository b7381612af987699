"""Files for the example workspace, as the VS Code tests write them."""

TOOLS = "trails/config/trailmaps/shop/tools"


def script(name, body=""):
    return (
        'import { trailblaze } from "@trailblaze/scripting";\n\n'
        f"export const {name} = trailblaze.tool(async (_, ctx) => {{\n"
        f'  {body}\n  return "done";\n}});\n'
    )


def trail(title, *steps, config="", slots=("web",)):
    """Each step is its title, and its one call in each slot."""
    text = f"config:\n  title: {title}\n  target: shop\n  {config}\ntrail:\n"
    for step, *calls in steps:
        text += f"  - step: {step}\n    recording:\n"
        text += "".join(f"      {s}:\n        - {c}\n" for s, c in zip(slots, calls, strict=True))
    return text
