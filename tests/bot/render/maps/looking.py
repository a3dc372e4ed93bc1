"""Sets up fights on maps, and looks at their pictures."""

import io

from PIL import Image, ImageColor

from bot.fight.visible import visible
from bot.render.maps.crop import frame_for
from bot.render.maps.key import key_for
from bot.render.maps.picture import draw_map
from bot.render.maps.plan import map_plan
from tests.bot.fight.sitting import Sitting
from tests.rules.game import sheet

HUGE = ["." * 52] * 52


def plan_of(s):
    return map_plan(visible(1, s.fight))


def fight(rows=HUGE, start=True, **squares):
    """Ash has the turn, and the others are foes."""
    return Sitting([sheet("Ash", speed=4)], list(squares)[1:], rows=rows, squares=squares, start=start)


def drawn(plan, whole=False):
    return Image.open(io.BytesIO(draw_map(plan, whole).data)).convert("RGB")


def pixels(picture, *wanted):
    found = {colour: count for count, colour in picture.getcolors()}
    return sum(found.get(ImageColor.getrgb(colour), 0) for colour in wanted)


def board(plan):
    return drawn(plan).crop(frame_for(plan, False).board)


def key(plan):
    return {words for line in key_for(plan, frame_for(plan, False)) for words in line}
