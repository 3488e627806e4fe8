"""A game in one file: parlour play examples/bridge.py"""

from games.python.rules import Rules

ONWARD, HOME = "Venture onto the next plank, to see what is there.", "Turn back, and be safe."


class Bridge(Rules):
    def start(self):
        self.going = True
        return "A rope bridge sways over a gorge. A coin glints on every plank."

    def options(self):
        return [ONWARD, HOME] if self.going else []

    def choose(self, option):
        if option == HOME:
            self.going, self.won = False, True
            return f"You walk home with {self.score} in your purse."
        if self.random.random() < 0.15:
            self.going, self.won, self.score = False, False, 0
            return "The plank snaps. You keep your grip, and lose your purse."
        self.score += 1
        return f"It holds. That makes {self.score}."
