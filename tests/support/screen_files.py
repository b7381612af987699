"""A page, and a trail whose second step misses its button."""

PAGE = """
--- page.html
<meta charset=utf-8>
<h1>Shop</h1>
<button id=save onclick="out.textContent = 'saved'">Save changes</button>
<button class=add>Add</button> <button class=add>Add</button>
<button data-testid=total>Total [2] $9.50</button>
<label>Password <input id=pw type=password></label> <input id=note>
<div>Loose `words`</div><div class=box style="height: 9px"></div>
<output id=out></output>
"""
TRAIL = """
--- a.trail.yaml
config: {target: shop}
trail:
  - step: Open
    recording: {web: [web_navigate: {url: page.html}]}
  - step: Save
    recording:
      web:
        - web_click:
            nodeSelector:
              web:
                ariaRole: button
                ariaNameRegex: Save # the main one
        - web_verifyValue: {ref: status, expected: saved}
"""
