from sim.study.host import Host


class InThisProcess:
    """Stands in for the workers where they are not what is tested."""

    def __init__(self, plan, games, execution):
        self.host = Host(plan)

    def start(self):
        pass

    close = start

    def play(self, games):
        return ((game, self.host.play(game)) for game in games)
