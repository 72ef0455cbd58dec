"""What Alembic runs for `upgrade`."""

from alembic import context

from skillglue.store.tables import VERSION_TABLE

if hasattr(context, "config"):  # not when a tool merely imports every module
    connection = context.config.attributes["connection"]
    context.configure(connection, version_table=VERSION_TABLE, transactional_ddl=True)
    context.run_migrations()
