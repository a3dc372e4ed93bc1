"""Records which characters each audit line is about, and which GMs appointed themselves."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

# A campaign that nobody created began with such a claim, unless someone with Manage Server named its first GM.
_CLAIMS = """
    INSERT INTO members (campaign_id, standing, subject)
    SELECT DISTINCT members.campaign_id, 'claimed', members.subject
    FROM members
    JOIN campaigns ON campaigns.id = members.campaign_id AND campaigns.created_by IS NULL
    JOIN audit ON audit.campaign_id = members.campaign_id AND audit.user_id = members.subject
    WHERE members.standing = 'gm' AND audit.text LIKE '%the campaign''s first GM%'
"""


def upgrade() -> None:
    op.add_column("audit", sa.Column("about", sa.Text()))
    op.execute(sa.text(_CLAIMS))
