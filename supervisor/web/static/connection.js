// Says when the dashboard is gone or has restarted, and comes back here after the next sign-in.

const isSignInPage = Boolean(document.querySelector("[data-signed-out]"));
const here = () => location.pathname + location.search + location.hash;

// `status` is that of the newest request, or 0 if nothing answered.
function showConnection(status) {
  for (const notice of document.querySelectorAll("[data-status]")) {
    notice.hidden = notice.dataset.status !== String(status);
  }
  const isSpentLink = location.pathname === "/sign-in";
  if (status === 0 || status === 403) {
    if (!isSpentLink) sessionStorage.left = here();
  } else if (isSignInPage) {
    location.replace(isSpentLink ? "/" : location.pathname + location.search);
  } else {
    sessionStorage.removeItem("left");
  }
}

document.addEventListener("htmx:afterRequest", ({ detail }) => showConnection(detail.xhr.status));

// A sign-in link that is opened in this tab leads to the overview, and from no page of ours.
if (here() === "/" && !isSignInPage && !document.referrer.startsWith(`${location.origin}/`)) {
  const left = sessionStorage.left;
  sessionStorage.removeItem("left");
  if (left && new URL(left, location).pathname !== "/") location.replace(location.origin + left);
}
