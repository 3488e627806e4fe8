"""The tables. Each column's `doc` becomes its entry in the codebook of an export."""

from typing import Any

from sqlalchemy import BigInteger, Column, Double, ForeignKey, Index, Integer, MetaData, Numeric, Table, Text, text
from sqlalchemy import UniqueConstraint as Unique
from sqlalchemy.types import TypeDecorator

REVISION = "0003"
"""The newest migration. Knowing it here spares every start the import of Alembic."""

metadata = MetaData()


class _WholeWherePossible(TypeDecorator[float]):
    """As SQLite gives a NUMERIC back."""

    impl = Numeric(asdecimal=False)
    cache_ok = True

    def process_result_value(self, value: float | None, dialect: object) -> float | None:
        return int(value) if value is not None and value.is_integer() else value


# As INTEGER, a key is SQLite's own row id and needs no second index.
Key = BigInteger().with_variant(Integer, "sqlite")
Number = Numeric(asdecimal=False).with_variant(_WholeWherePossible(), "postgresql")


def _required(name: str, kind: Any, doc: str, *extra: Any) -> Column[Any]:
    return Column(name, kind, *extra, nullable=False, doc=doc)


def _key(doc: str, name: str = "id", kind: Any = Key, *extra: Any) -> Column[Any]:
    return Column(name, kind, *extra, primary_key=True, autoincrement=False, doc=doc)


counters = Table(
    "counters",
    metadata,
    _key("A table whose ids are handed out here, in blocks, and never reused.", "name", Text),
    _required("last", BigInteger, "The last id handed out."),
)

texts = Table(
    "texts",
    metadata,
    _key("A 64-bit hash of the text, so that writers need no look-up."),
    _required("body", Text, "The text, stored once however often it was shown."),
)

players = Table(
    "players",
    metadata,
    _key("A number that is this player's alone. Use it to join tables: names can repeat across studies."),
    _required("kind", Text, "Who played: person, simulated (a program that imitates a person) or agent."),
    _required("study", Text, "The study that the player belongs to. Empty for casual play."),
    _required("name", Text, "The player's name, as typed or imported."),
    Column("planted_style", Text, doc="For a simulated person, the style that they were given."),
    Unique("kind", "study", "name", name="one_player_a_name"),
)

imports = Table(
    "imports",
    metadata,
    _key("The import's number."),
    _required("fingerprint", Text, "A hash of the file's rounds, whatever its layout, encoding or order of rounds."),
    _required("file", Text, "The name of the file that the round was imported from."),
)

episodes = Table(
    "episodes",
    metadata,
    _key("The episode's number: one game by one player. `parlour replay` takes it."),
    _required("player_id", Key, "Who played.", ForeignKey("players.id")),
    _required("game", Text, "The game's name."),
    _required("fingerprint", Text, "Identifies the game's rules and files as they were played."),
    Column(
        "seed",
        BigInteger,
        doc="With the starting point and the actions, decides the episode. Empty for an imported round.",
    ),
    Column("parent_id", Key, ForeignKey("episodes.id"), doc="The episode that this one started from, if any."),
    Column("parent_step", Integer, doc="How many of that episode's steps came before this one's first."),
    Column("condition", Text, doc="The study's condition, if any."),
    _required("company", Text, "solo, alongside (agents played in view) or advice (an agent's advice was in view)."),
    Column("match", Text, doc="The same for episodes that were played side by side."),
    Column("lane", Integer, doc="The episode's place in its match, from 0."),
    Column(
        "agent",
        Text,
        doc="For an agent, the name that brings back exactly the version that played. For a person, that of the"
        " agent that advised them.",
    ),
    Column("import_id", Key, ForeignKey("imports.id"), doc="The import that brought this round."),
    Column(
        "round",
        Text,
        doc="For an imported, simulated or study's round, its label among the player's rounds. In an experiment, the"
        " key of its cell.",
    ),
    Column("block", Text, doc="The study's block that the round belongs to, or `training` for a learner's episode."),
    _required("practice", Integer, "1 for a study's practice round, which no analysis counts. Otherwise 0."),
    _required("started", Text, "When the episode began, or was imported: ISO 8601, UTC."),
    _required("end", Text, "won, lost, ended (no verdict), quit, limit (cut off), open (unfinished) or fault."),
    _required("steps", Integer, "How many moves the player made in this episode."),
    Column("score", Number, doc="The score after the last move. Number game: 1 for a win, otherwise 0."),
    _required("final_id", BigInteger, "The text after the last move."),
    _required("final_state", Text, "The public state after the last move, as JSON."),
    _required("measures", Text, "What the game counts besides its score, as JSON."),
    Index("episodes_by_player", "player_id"),
    Index("episodes_by_game", "game", "player_id"),
    Index("episodes_by_match", "match", sqlite_where=text('"match" IS NOT NULL')),
    Index("episodes_by_parent", "parent_id", sqlite_where=text("parent_id IS NOT NULL")),
)

steps = Table(
    "steps",
    metadata,
    _key("The episode.", "episode_id", Key, ForeignKey("episodes.id")),
    _key("The move's place in its episode, from 1.", "step", Integer),
    _required("observation_id", BigInteger, "The text in front of the player before the move."),
    _required("state", Text, "The public state before the move, as JSON."),
    Column(
        "options_id",
        BigInteger,
        doc="The options on offer, as JSON. Empty where they follow from the state, or none were seen.",
    ),
    _required(
        "action",
        Text,
        "The move. Number game: >500 is 'is it bigger than 500?' and =500 is 'is it 500?'."
        " Choice game: the option's number, from 1.",
    ),
    _required("answer_id", BigInteger, "The game's reply. Number game: yes or no."),
    _required("reward", Number, "The points that the move won."),
    Column(
        "seconds",
        Double,
        doc="From the last answer, or from opening the game, to this move, by a monotonic clock. For an agent, the time"
        " it took to choose. Invented for simulated people. Empty where it is not known.",
    ),
    Column("probability", Double, doc="The probability that an agent gave this action. Empty for people."),
    Column(
        "notes",
        Text,
        doc="As JSON. `aside` marks a command that did not move the game: save, restore, undo, restart, failed,"
        " or refused (by a study). `traits` are those that the move showed, for a personality or in an experiment."
        " `advice` is what was on screen, and whether it was `taken`.",
    ),
    sqlite_with_rowid=False,
)

analyses = Table(
    "analyses",
    metadata,
    _key("The analysis's number."),
    _required("name", Text, "Its name, which stands for the newest analysis saved under it."),
    _required("game", Text, "The game analysed."),
    _required("saved", Text, "When it was saved: ISO 8601, UTC."),
    _required("result", Text, "Its settings, map and groups, as JSON. It names nobody."),
)

memberships = Table(
    "memberships",
    metadata,
    _key("The analysis.", "analysis_id", Key, ForeignKey("analyses.id")),
    _key("The member.", "player_id", Key, ForeignKey("players.id")),
    _required("group", Integer, "Their group, from 1."),
    Column("probability", Double, doc="How probable that group is for them, where the method says."),
)

studies = Table(
    "studies",
    metadata,
    _key("The study's name.", "name", Text),
    _required("secret", Text, "Seals the tokens that its server hands out."),
)

versions = Table(
    "versions",
    metadata,
    _key("The study.", "study", Text, ForeignKey("studies.name")),
    _key("From 1. Each change to the study makes another.", "version", Integer),
    _required("launched", Text, "When it was first run: ISO 8601, UTC."),
    _required("file", Text, "The study file, as it was written."),
    _required("plan", Text, "What it means, as JSON, with its questions and the exact games and agents."),
)

enrolments = Table(
    "enrolments",
    metadata,
    _key("Someone who has consented.", "player_id", Key, ForeignKey("players.id")),
    _required("study", Text, "The study.", ForeignKey("studies.name")),
    _required("version", Integer, "The version of the study that they consented to, and kept to the end."),
    Column("ticket", Text, nullable=False, unique=True, doc="A random name by which their token finds them."),
    _required("condition", Text, "The condition that they were assigned to."),
    _required("medium", Text, "How they took part: web (in a browser), lab (in a terminal) or bot."),
    _required("seed", BigInteger, "Decides the order of their questions, and their games unless the study does."),
    _required("position", Integer, "How many of the study's screens they have put behind them."),
    _required("consented", Text, "When they consented, or began if consent was waived: ISO 8601, UTC."),
    _required("seen", Text, "When they were last active, to within half a minute."),
    Column("finished", Text, doc="When they reached the debrief. Empty if they have not."),
    Column("code", Text, doc="The completion code that they were given. Empty if they have not finished."),
    Column("outside_id", Text, doc="Their id in the link that brought them, such as Prolific's."),
    _required("parameters", Text, "The parameters of that link which the study keeps, as JSON."),
    Unique("study", "outside_id", name="one_enrolment_an_id"),
)

visits = Table(
    "visits",
    metadata,
    _key("The participant.", "player_id", Key, ForeignKey("players.id")),
    _key("The screen's place among those that they were shown after consent, from 0.", "position", Integer),
    _required("stage", Text, "What the screen was: instructions, a round or a question."),
    _required("began", Text, "When they first reached it: ISO 8601, UTC."),
    _required(
        "seconds",
        Double,
        "How long it was open, by a monotonic clock on the study's machine. On the web this includes the network."
        " If its process was killed, the time since the last note of activity is missing.",
    ),
    _required("openings", Integer, "How often it was opened. Over 1 after a reload, a lost connection or going back."),
    _required("looked_away", Integer, "How often it lost the keyboard's focus, as to another tab or window."),
    Column("columns", Integer, doc="The width of their screen, in characters."),
    Column("rows", Integer, doc="The height of their screen, in lines."),
)

answers = Table(
    "answers",
    metadata,
    _key("The participant.", "player_id", Key, ForeignKey("players.id")),
    _key("The questionnaire's name.", "questionnaire", Text),
    _key("The question's place in the questionnaire as it was written, from 1.", "item", Integer),
    _required("question", Text, "The question."),
    Column("trait", Text, doc="The trait that it is scored on, if any."),
    Column("valence", Integer, doc="1 if agreeing shows more of the trait, and -1 if less."),
    Column("answer", Text, doc="What they chose or typed. Empty if they passed it over, or never reached it."),
    Column("value", Double, doc="The place of their choice in its list, from 1, or the number that they typed."),
    Column("keyed", Double, doc="For a scored question, `value`, reversed on its scale if `valence` is -1."),
    Column("seconds", Double, doc="How long the question was open. Empty if they did not get past it."),
)

withdrawals = Table(
    "withdrawals",
    metadata,
    _key("The random ticket, which is kept so that its token can be refused.", "ticket", Text),
    _required("study", Text, "The study that somebody left."),
    Column("condition", Text, doc="The condition that they were in."),
    _required("swept", Integer, "1 once the remains of their rows are gone from the log's files."),
)

faults = Table(
    "faults",
    metadata,
    _required("study", Text, "The study.", ForeignKey("studies.name")),
    Column("player_id", Key, ForeignKey("players.id"), doc="Whose screen it was, if they had consented."),
    _required("happened", Text, "When: ISO 8601, UTC."),
    _required("what", Text, "The kind of fault and where in Parlour it arose. It holds nothing that was typed."),
)

experiments = Table(
    "experiments",
    metadata,
    _key("The experiment's name, which is also the study of its players.", "name", Text),
    _required("file", Text, "The experiment's file, as it was when last run."),
    _required("grid", Text, "Its games, agents and cells, as JSON."),
)

cells = Table(
    "cells",
    metadata,
    _key("The experiment.", "experiment", Text, ForeignKey("experiments.name")),
    _key("A hash of what decides its episodes: the game's files, the agent, the seed and the size.", "key", Text),
    _required("game", Text, "The game's name."),
    _required("agent", Text, "The agent's name."),
    _required("seed", BigInteger, "The cell's seed."),
    _required("finished", Text, "When it finished or failed: ISO 8601, UTC."),
    Column("failure", Text, doc="Why it failed. Empty if it did not."),
    Column("first_episode", BigInteger, doc="The number of its first episode. The rest follow it."),
    _required("episodes", Integer, "How many episodes it has: 0 if it failed."),
    _required("facts", Text, "As JSON: its seconds, and the means of random play if scores are set against them."),
)
