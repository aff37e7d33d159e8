from tests.support.firefox import ENTER, HOME, running_firefox


def test_a_site_is_made_explored_and_edited_and_a_sample_is_answered(service, tmp_path):
    with running_firefox(tmp_path) as firefox:
        firefox.send("Navigate", url=service.url)
        firefox.click("//button[.='Try the synthetic example']")
        firefox.type("//*[@name='Plan of the boreholes']", HOME + ENTER)
        firefox.find("//*[@class='chosen']/*[@class='test']")
        firefox.click("//button[.='Rename']")
        firefox.type("//dialog//input", "Founding clay" + ENTER)
        firefox.find("//*[@aria-label='strata']//button[contains(., 'Founding clay')]")
        firefox.click("//*[@role='tab'][.='Borehole']")
        firefox.find("//*[@name='Log and profile of BH1']//*[@class='band']")
        firefox.click("//button[.='Save the log']")

        firefox.click("//a[.='One sample']")
        firefox.type("//input[@name='moisture_content_pct']", "28")
        firefox.find("//*[@aria-label='Shear strength']//output")
        assert firefox.errors_of(service.url) == []
