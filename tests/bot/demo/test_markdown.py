"""How the practice table reads a message's text."""

from simcord.preview._markdown import markdown_tokens

from bot.demo.markdown import read_as_discord_does


def test_a_quote_ends_at_the_first_line_without_its_mark():
    read_as_discord_does()
    quote, after = markdown_tokens("> One\n> Two\nThree")
    assert (quote["type"], after["type"]) == ("blockquote", "paragraph") and "Two" in str(quote)
