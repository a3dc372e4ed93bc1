from alembic.script import ScriptDirectory

from bot.store.maintenance.migrate import SCRIPTS, revisions


def test_the_revisions_that_are_read_without_alembic_are_alembics_in_its_order():
    assert revisions() == [script.revision for script in ScriptDirectory(str(SCRIPTS)).walk_revisions()]
