//! The operator's page. Its files hold nothing of the site, so they alone need no token.

use axum::Router;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;

const SCRIPT: &str = "text/javascript; charset=utf-8";
const FILES: [(&str, &str, &str); 8] = [
    ("/", "text/html; charset=utf-8", include_str!("../page/index.html")),
    ("/page.css", "text/css; charset=utf-8", include_str!("../page/page.css")),
    ("/main.js", SCRIPT, include_str!("../page/main.js")),
    ("/api.js", SCRIPT, include_str!("../page/api.js")),
    ("/lists.js", SCRIPT, include_str!("../page/lists.js")),
    ("/stage.js", SCRIPT, include_str!("../page/stage.js")),
    ("/viewer.js", SCRIPT, gridtick_replay::VIEWER),
    ("/openapi.json", "application/json", include_str!("../../openapi.json")),
];

pub(super) fn router() -> Router {
    let add = |router: Router, (path, kind, text)| {
        router.route(path, get(async move || ([(CONTENT_TYPE, kind)], text)))
    };
    FILES.into_iter().fold(Router::new(), add)
}
