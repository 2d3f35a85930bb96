// One WebKitGTK view in a bare window, for WebKitWebDriver to start:
//
//   gjs --module webkit-window.js PROFILE WIDTH HEIGHT
//
// WebKitGTK's own MiniBrowser keeps nothing on disk while it is driven, so it cannot be restarted.

import Gtk from "gi://Gtk?version=3.0";
import WebKit from "gi://WebKit2?version=4.1";
import { programArgs } from "system";

const [profile, width, height] = programArgs;
Gtk.init(null);

const storage = new WebKit.WebsiteDataManager({
  baseDataDirectory: `${profile}/data`,
  baseCacheDirectory: `${profile}/cache`,
});
storage.set_network_proxy_settings(WebKit.NetworkProxyMode.NO_PROXY, null);
// Tracking prevention, as in Safari.
storage.set_itp_enabled(true);

const context = WebKit.WebContext.new_with_website_data_manager(storage);
context
  .get_cookie_manager()
  .set_persistent_storage(`${profile}/cookies.db`, WebKit.CookiePersistentStorage.SQLITE);
context.set_preferred_languages(["en-GB"]);
context.set_automation_allowed(true);

const settings = new WebKit.Settings({ enableWriteConsoleMessagesToStdout: true });
const view = new WebKit.WebView({
  webContext: context,
  isControlledByAutomation: true,
  settings,
});
context.connect("automation-started", (_, session) => {
  const about = new WebKit.ApplicationInfo();
  about.set_name("WebKitGTK");
  about.set_version(
    WebKit.get_major_version(),
    WebKit.get_minor_version(),
    WebKit.get_micro_version(),
  );
  session.set_application_info(about);
  session.connect("create-web-view", () => view);
});

const window = new Gtk.Window({ defaultWidth: Number(width), defaultHeight: Number(height) });
window.add(view);
window.show_all();
view.grab_focus();
Gtk.main();
