"""Draws the complete map. That takes milliseconds, so callers run it off the event loop."""

import io
from collections.abc import Mapping
from functools import lru_cache

from PIL import Image, ImageDraw

from bot.files.pictures import Picture
from bot.render.maps import areas, crop, marks
from bot.render.maps.arrow import draw_last_blow
from bot.render.maps.backdrop import ground_over
from bot.render.maps.canvas import label, paint
from bot.render.maps.colours import PAPER, side_colour
from bot.render.maps.frame import Frame
from bot.render.maps.ground import ground
from bot.render.maps.key import draw_line, key_for
from bot.render.maps.plan import MapPlan, Token
from bot.render.maps.pointers import draw_pointers
from bot.render.maps.tokens import draw_label, draw_token
from bot.render.message import Upload


@lru_cache(maxsize=32)
def draw_map(plan: MapPlan, whole: bool = False) -> Upload:
    """Draws a map that needs no stored pictures. Unless `whole`, a fight that has begun is cropped to the action."""
    return draw_map_with({}, plan, whole)


def draw_map_with(pictures: Mapping[str, Picture], plan: MapPlan, whole: bool = False) -> Upload:
    """Draws the map using `pictures`, the stored pictures by key. Missing pictures are left out."""
    frame = crop.frame_for(plan, whole)
    key = [draw_line(line, frame.width) for line in key_for(plan, frame)]
    height = frame.height + sum(line.height for line in key)
    if backdrop := pictures.get(plan.picture or ""):
        picture = ground_over(backdrop, plan.grid, frame, height, plan.within_a_move)
    else:
        picture = ground(plan.grid, frame, height, plan.within_a_move)
        picture = picture.convert("RGB") if plan.pictures else picture
    for n, line in enumerate(key):
        picture.paste(line, (0, frame.height + n * line.height))
    _draw_setup(picture, frame, plan)
    _draw_fighters(picture, frame, plan, pictures)
    file = io.BytesIO()
    if plan.pictures:
        picture.save(file, "JPEG", quality=85, subsampling=0)
    else:
        picture.save(file, "PNG", compress_level=2)
    return Upload(plan.file_name, file.getvalue(), plan.alt)


def _draw_setup(picture: Image.Image, frame: Frame, plan: MapPlan) -> None:
    """Draws an edge to escape over, where the party enters, the areas of events, and the lurkers."""
    areas.draw_open_edge(picture, frame, plan)
    for square in filter(frame.shows, plan.entrance):
        marks.entrance(frame.cell).paste(picture, frame.centre(square))
    for area in plan.events:
        areas.draw_event(picture, frame, area)
    for square, tag in plan.lurkers:
        if frame.shows(square):
            marks.lurker(frame.cell).paste(picture, frame.centre(square))
            label(tag, int(frame.cell * min(0.45, 1.1 / len(tag)))).paste(picture, frame.centre(square))


def _draw_fighters(picture: Image.Image, frame: Frame, plan: MapPlan, pictures: Mapping[str, Picture]) -> None:
    """Draws the fighters and what they have done, from the lowest layer up. Labels lie over the arrow."""
    shown = [token for token in plan.tokens if frame.shows(token.square)]
    standing = {token.square for token in shown if token.awake}
    shown = [token for token in shown if token.awake or token.square not in standing]
    for token in shown:
        _draw_trail(picture, frame, token)
    draw_pointers(picture, frame, plan)
    for token in shown:
        if token.has_turn:
            marks.turn(frame.cell).paste(picture, frame.centre(token.square))
    for token in shown:
        draw_token(picture, frame, token, pictures.get(token.portrait or ""))
    if plan.last_blow and plan.last_blow.is_in(frame):
        draw_last_blow(picture, frame, plan.last_blow)
    _draw_badges(picture, frame, plan, shown)
    for token in shown:
        draw_label(picture, frame, token, token.portrait in pictures)


def _draw_trail(picture: Image.Image, frame: Frame, token: Token) -> None:
    way = list(filter(frame.shows, (*token.came_from, token.square)))
    if len(way) > 1:
        pen, colour = ImageDraw.Draw(picture), paint(picture, side_colour(token.side))
        points, width = list(map(frame.centre, way)), max(2, frame.cell // 20)
        pen.line(points, colour, width)
        pen.circle(points[0], frame.cell / 9, paint(picture, PAPER), colour, width)


def _draw_badges(picture: Image.Image, frame: Frame, plan: MapPlan, shown: list[Token]) -> None:
    """Draws the badges. They sit on the corners and edges of squares, since a token may be in the middle."""
    size, aside = int(frame.cell * 0.46), frame.cell * 0.33
    for x, y in (frame.centre(token.square) for token in shown if token.in_fight and token.on_ground):
        marks.on_the_ground(size).paste(picture, (x + aside, y + aside))
    for token in shown:
        if token.role and token.in_fight:
            x, y = frame.centre(token.square)
            marks.role(token.role, int(frame.cell * 0.52)).paste(picture, (x + aside, y - aside))
    for x, y in map(frame.centre, filter(frame.shows, plan.dropped)):
        marks.weapon(size).paste(picture, (x - aside, y - aside))
    for pair in plan.holds:
        if all(map(frame.shows, pair)):
            (x, y), (to_x, to_y) = map(frame.centre, pair)
            middle = (x + to_x) / 2 - aside * (x == to_x), (y + to_y) / 2 + aside * (y == to_y)
            marks.hold(size).paste(picture, middle)
