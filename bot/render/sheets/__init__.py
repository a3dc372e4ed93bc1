"""Shows character sheets: in brief, with each number explained, as a bill in points, and as a fighter's status."""

from bot.render.sheets.bill import points_line
from bot.render.sheets.brief import armor, brief_lines, differences, manoeuvre, numbers, speed, weapon
from bot.render.sheets.cards import character_card, status_card
from bot.render.sheets.explained import sheet_lines
from bot.render.sheets.plans import plan_lines

__all__ = [
    "armor",
    "brief_lines",
    "character_card",
    "differences",
    "manoeuvre",
    "numbers",
    "plan_lines",
    "points_line",
    "sheet_lines",
    "speed",
    "status_card",
    "weapon",
]
