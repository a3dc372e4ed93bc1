"""The host's settings, from the environment or a `.env` file."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, SecretStr, ValidationError, field_validator, model_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from bot.errors import HostError


class HostSettings(BaseSettings):
    """The host's settings. Each field is read from the variable with its name in capitals, such as `LOG_LEVEL`."""

    model_config = SettingsConfigDict(
        env_file=".env", env_file_encoding="utf-8-sig", env_ignore_empty=True, extra="ignore"
    )

    discord_token: SecretStr = SecretStr("")
    database_url: str = "sqlite:///mano.db"
    shard_count: int = Field(default=1, ge=1, le=10_000)
    shard_ids: Annotated[list[int] | None, NoDecode] = None
    log_level: Literal["DEBUG", "INFO", "WARNING", "ERROR"] = "INFO"
    health_file: Path | None = None

    @property
    def token(self) -> str:
        """The bot's token, without surrounding spaces or a "Bot " prefix."""
        return self.discord_token.get_secret_value().strip().removeprefix("Bot ")

    @field_validator("log_level", mode="before")
    @classmethod
    def _uppercase(cls, level: str) -> str:
        return level.strip().upper()

    @field_validator("shard_ids", mode="before")
    @classmethod
    def _parse_ranges(cls, text: str | None) -> list[int] | None:
        if text is None:
            return None
        spans = [
            re.fullmatch(r"\s*([0-9]{1,4})(?:\s*-\s*([0-9]{1,4}))?\s*", part) for part in text.strip("[] ").split(",")
        ]
        ids = {id for span in spans if span for id in range(int(span[1]), int(span[2] or span[1]) + 1)}
        if not all(spans) or not ids:
            raise ValueError("write it like 0, or 0,1, or 0-3")
        return sorted(ids)

    @model_validator(mode="after")
    def _shards_exist(self) -> Self:
        if self.shard_ids and max(self.shard_ids) >= self.shard_count:
            raise ValueError("every one of SHARD_IDS must be below SHARD_COUNT")
        return self


def load(**overrides: Any) -> HostSettings:
    """Reads the settings. Raises a `HostError` that names the first invalid one."""
    try:
        return HostSettings(**overrides)
    except ValidationError as error:
        first = error.errors(include_input=False)[0]
        name = str(first["loc"][0]).upper() if first["loc"] else "A setting"
        raise HostError(f"{name} is not usable: {first['msg'].removeprefix('Value error, ')}.") from None
    except UnicodeError:
        raise HostError("The file .env cannot be read. Save it as UTF-8.") from None
