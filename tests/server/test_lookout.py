import asyncio

from srcy.server.lookout import Lookout


def test_only_what_is_still_waiting_is_called_and_the_timer_starts_again():
    async def run():
        lookout, called = Lookout(), []

        def removed():
            called.append("removed")

        for _ in range(2):
            late = asyncio.Event()
            lookout.add(removed)
            lookout.add(late.set)
            lookout.remove(removed)
            await asyncio.wait_for(late.wait(), 60)
        return called

    assert asyncio.run(run()) == []
