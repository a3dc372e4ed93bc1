"""Alembic's entry point. `bot.store.maintenance.migrate` hands it a connection that is already in a transaction."""

from alembic import context

from bot.store.schema import metadata

context.configure(connection=context.config.attributes["connection"], target_metadata=metadata, render_as_batch=True)
with context.begin_transaction():
    context.run_migrations()
