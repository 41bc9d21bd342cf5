"""The markup of a figure with sliders. assets/sliders.js brings it to life."""

import json
from html import escape
from typing import Any

SLIDER = """\
<label><span>{label}</span>
<input type="range" min="0" max="{last}" value="{start}" data-stops="{stops}"
 aria-label="{label}" aria-valuetext="{shown}">
<span class="value" aria-hidden="true">{shown}</span></label>
"""
FIGURE = """\
```{{=html}}
<figure class="figure explorer">
<form autocomplete="off" data-folder="{folder}">
<p><img src="{folder}/{first}.png" width="{width}" height="{height}"
 alt="{alt}"></p>
<div class="sliders">
{sliders}<button type="reset" class="btn btn-sm btn-light">Reset</button>
</div>
<p role="status"></p>
<noscript>The sliders need JavaScript.</noscript>
</form>
<figcaption>
```

{caption}

```{{=html}}
</figcaption>
</figure>
```
"""


def explorer_markdown(frames: dict[str, Any], alt: str, caption: str) -> str:
    """A figure for what `frames.write_frames` drew."""
    sliders = [
        SLIDER.format(
            label=escape(slider["label"]),
            last=len(slider["stops"]) - 1,
            start=slider["start"],
            stops=escape(json.dumps(slider["stops"])),
            shown=escape(slider["stops"][slider["start"]]),
        )
        for slider in frames["sliders"]
    ]
    return FIGURE.format(
        folder=escape(frames["folder"]),
        first="-".join(str(slider["start"]) for slider in frames["sliders"]),
        width=frames["size"][0],
        height=frames["size"][1],
        alt=escape(alt),
        sliders="".join(sliders),
        caption=caption,
    )
