"""Profiles, lists, ratings and stored updates, and tastes by region."""

import sqlalchemy as sa
from alembic import op

revision = "2"
down_revision = "1"


def upgrade() -> None:
    # The next build fills it again.
    op.drop_table("reviewer_taste")
    op.create_table(
        "attendance",
        sa.Column("diner", sa.String(), nullable=False),
        sa.Column("gathering", sa.String(), nullable=False),
        sa.Column("joined_at", sa.Float(), nullable=False),
        sa.PrimaryKeyConstraint("diner", "gathering"),
    )
    op.create_index(op.f("ix_attendance_gathering"), "attendance", ["gathering"], unique=False)
    op.create_table(
        "diner_profile",
        sa.Column("diner", sa.String(), nullable=False),
        sa.Column("request", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("diner"),
    )
    op.create_table(
        "diner_review",
        sa.Column("diner", sa.String(), nullable=False),
        sa.Column("source", sa.String(), nullable=False),
        sa.Column("source_id", sa.String(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("city", sa.String(), nullable=False),
        sa.Column("draft", sa.Boolean(), nullable=False),
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("text", sa.String(), nullable=False),
        sa.Column("stars", sa.Integer(), nullable=True),
        sa.Column("diets", sa.JSON(), nullable=False),
        sa.Column("aspects", sa.JSON(), nullable=False),
        sa.Column("public", sa.Boolean(), nullable=False),
        sa.Column("hidden", sa.Boolean(), nullable=False),
        sa.Column("passed_on", sa.Boolean(), nullable=False),
        sa.Column("written_at", sa.Float(), nullable=False),
        sa.PrimaryKeyConstraint("diner", "source", "source_id", "draft"),
    )
    op.create_table(
        "favourite_list",
        sa.Column("diner", sa.String(), nullable=False),
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("share_token", sa.String(), nullable=True),
        sa.Column("removed_at", sa.Float(), nullable=True),
        sa.PrimaryKeyConstraint("diner", "id"),
    )
    op.create_index(
        op.f("ix_favourite_list_share_token"), "favourite_list", ["share_token"], unique=False
    )
    op.create_table(
        "label",
        sa.Column("diner", sa.String(), nullable=False),
        sa.Column("review", sa.BigInteger(), nullable=False),
        sa.Column("start", sa.Integer(), nullable=False),
        sa.Column("topic", sa.String(), nullable=False),
        sa.Column("end", sa.Integer(), nullable=False),
        sa.Column("verdict", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("diner", "review", "start", "topic"),
    )
    op.create_table(
        "location",
        sa.Column("diner", sa.String(), nullable=False),
        sa.Column("chat", sa.String(), nullable=False),
        sa.Column("latitude", sa.Float(), nullable=False),
        sa.Column("longitude", sa.Float(), nullable=False),
        sa.Column("shared_at", sa.Float(), nullable=False),
        sa.PrimaryKeyConstraint("diner"),
    )
    op.create_table(
        "moved_chat",
        sa.Column("new", sa.String(), nullable=False),
        sa.Column("old", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("new"),
    )
    op.create_table(
        "owner",
        sa.Column("one", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("mark", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("one"),
    )
    op.create_table(
        "rating",
        sa.Column("diner", sa.String(), nullable=False),
        sa.Column("source", sa.String(), nullable=False),
        sa.Column("source_id", sa.String(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("city", sa.String(), nullable=False),
        sa.Column("stars", sa.Integer(), nullable=True),
        sa.Column("dismissed", sa.Boolean(), nullable=False),
        sa.Column("rated_at", sa.Float(), nullable=False),
        sa.PrimaryKeyConstraint("diner", "source", "source_id"),
    )
    op.create_table(
        "reviewer_taste",
        sa.Column("generation", sa.Integer(), nullable=False),
        sa.Column("reviewer", sa.String(), nullable=False),
        sa.Column("region", sa.Integer(), nullable=False),
        sa.Column("star_bias", sa.Float(), nullable=False),
        sa.Column("star_factors", sa.JSON(), nullable=False),
        sa.Column("rated", sa.JSON(), nullable=False),
        sa.Column("place_ids", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("generation", "reviewer", "region"),
    )
    op.create_table(
        "ruling",
        sa.Column("review", sa.BigInteger(), nullable=False),
        sa.Column("start", sa.Integer(), nullable=False),
        sa.Column("topic", sa.String(), nullable=False),
        sa.Column("end", sa.Integer(), nullable=False),
        sa.Column("verdict", sa.String(), nullable=False),
        sa.Column("accepted", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("review", "start", "topic", "verdict"),
    )
    op.create_table(
        "seen_update",
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("seen_at", sa.Float(), nullable=False),
        sa.PrimaryKeyConstraint("key"),
    )
    op.create_index(op.f("ix_seen_update_seen_at"), "seen_update", ["seen_at"], unique=False)
    op.create_table(
        "stored_update",
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("update_id", sa.BigInteger(), nullable=False),
        sa.Column("diner", sa.String(), nullable=False),
        sa.Column("event", sa.String(), nullable=False),
        sa.Column("reply", sa.String(), nullable=True),
        sa.Column("received_at", sa.Float(), nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("retries", sa.Integer(), nullable=False),
        sa.Column("busy_until", sa.Float(), nullable=False),
        sa.PrimaryKeyConstraint("key"),
    )
    op.create_index(op.f("ix_stored_update_diner"), "stored_update", ["diner"], unique=False)
    op.create_table(
        "volunteer",
        sa.Column("diner", sa.String(), nullable=False),
        sa.Column("asked_at", sa.Float(), nullable=False),
        sa.PrimaryKeyConstraint("diner"),
    )
    op.add_column("favourite", sa.Column("note", sa.String(), server_default="", nullable=False))
    op.add_column(
        "favourite", sa.Column("list_ids", sa.JSON(), server_default="[]", nullable=False)
    )
    op.add_column("favourite", sa.Column("removed_at", sa.Float(), nullable=True))
    op.add_column(
        "place", sa.Column("withdrawn", sa.Boolean(), server_default=sa.false(), nullable=False)
    )
    op.add_column(
        "review", sa.Column("withdrawn", sa.Boolean(), server_default=sa.false(), nullable=False)
    )
