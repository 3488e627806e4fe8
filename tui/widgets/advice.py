"""The line on which an agent says what it would do."""

from textual.content import Content
from textual.widgets import Static

from agents.advice import Advice
from tui.widgets.emphasis import emphasised
from tui.widgets.traits import tags


class AdviceLine(Static):
    def __init__(self, agent: str) -> None:
        super().__init__(classes="line")
        self._agent, self._frank = agent, True
        self.advice: Advice | None = None
        """What is on the screen now."""

    def disguise(self, name: str) -> None:
        self._agent, self._frank = name, False

    def wait(self, doing: str = "is thinking…") -> None:
        self.advice = None
        self.update(Content.styled(f"{self._agent} {doing}", "$foreground-muted"), layout=False)

    def give(self, advice: Advice) -> None:
        self.advice = advice
        number = f"{advice.action}. " * (advice.action != advice.words)
        words = emphasised(number + (" ".join(advice.words.split()) or "Enter")).stylize("bold")
        who = Content.styled(f"{self._agent} would pick", "$text-accent")
        labels = tags(advice.shown if self._frank else {})
        self.update(
            Content(" ").join(filter(None, [who, labels and Content.assemble("(", labels, ")"), Content("›"), words])),
            layout=False,
        )
