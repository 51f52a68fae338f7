"""Driving the app as a user would."""

import asyncio


async def settle(pilot):
    for _ in range(3):
        await pilot.pause()
        await pilot.app.idle()
    await pilot.pause()


async def press(pilot, *keys):
    """A key that is longer than a name is a text to type."""
    for key in keys:
        if key.startswith("="):
            pilot.app.focused.value = key[1:]
        else:
            await pilot.press(key)
        await settle(pilot)


def screen_text(app):
    return "\n".join(strip.text for strip in app.screen._compositor.render_strips())


def drive(app, scenario, size=(120, 40)):
    async def main():
        async with app.run_test(size=size) as pilot:
            await settle(pilot)
            await scenario(pilot)

    asyncio.run(main())
