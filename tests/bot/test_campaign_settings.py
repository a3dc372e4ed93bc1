import json
from dataclasses import dataclass, fields
from typing import Annotated

import pytest
from pydantic import TypeAdapter

from bot.campaign_settings import CAMPAIGN_SETTINGS, CampaignSettings, Setting
from rules import Invalid


@dataclass(frozen=True)
class OfALaterRelease(CampaignSettings):
    lanterns: Annotated[bool, Setting("lanterns", show=lambda lit: "lit" if lit else "out")] = True
    rations: Annotated[int, Setting("rations")] = 300


def test_only_the_options_that_are_given_change():
    changed = CampaignSettings(resolution="in-order").changed({"window_seconds": "2m", "resolution": None})
    assert changed == CampaignSettings(120, "in-order")


def test_an_option_that_cannot_be_read_is_refused():
    with pytest.raises(Invalid, match="from 5 s to 24 h"):
        CampaignSettings().changed({"window_seconds": "2 days"})


def test_a_setting_can_be_switched_to_false_or_to_zero():
    changed = OfALaterRelease().changed({"lanterns": False, "rations": 0})
    assert changed.labelled()[-2:] == [("lanterns", "out"), ("rations", "0")]


def test_settings_that_were_stored_before_one_was_added_get_its_default():
    stored = CAMPAIGN_SETTINGS.dump_json(CampaignSettings(window_seconds=45))
    assert TypeAdapter(OfALaterRelease).validate_json(stored) == OfALaterRelease(window_seconds=45, lanterns=True)


async def test_every_setting_has_an_option_and_is_exported_even_at_its_default(t):
    await t.open()
    exported = json.loads(await (await t.do("GM", "campaign export")).file())["settings"]
    assert list(exported) == [each.name for each in fields(CampaignSettings)]
    assert len(t.env.bot.tree.get_command("campaign").get_command("settings").parameters) == len(exported)
