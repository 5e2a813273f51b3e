from playwright.sync_api import expect


def test_a_keepsake_replays_from_a_disk(screens, host, tmp_path):
    night = host.tourney(["Sir Kay", "Sir </template>"], start=True)
    night.ride_out(night.call())
    kept = tmp_path / "keepsake.html"
    kept.write_bytes(host.raw("GET", f"/tourneys/{night.code}/keepsake")[1])
    page = screens.phone(kept.as_uri(), offline=True)
    page.get_by_role("button", name="Replay bout 1").click()
    replay = page.frame_locator("#theatre iframe")
    expect(replay.locator("#stage")).to_be_visible()
    replay.locator("[data-replay=step]").click()
    expect(replay.locator(".play").first).to_be_visible()
    page.get_by_role("button", name="Close").click()
    expect(page.locator("iframe")).to_have_count(0)
