// A real OpenID provider on loopback. It prints its address, and its own pages sign in any name.
import { createServer } from "node:http";
import Provider from "oidc-provider";

const server = createServer();
await new Promise((resolve) => server.listen(0, "127.0.0.1", () => resolve(undefined)));
const issuer = `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}`;

const provider = new Provider(issuer, {
  clients: ["goshawk", "other-app"].map((client_id) => ({
    client_id,
    token_endpoint_auth_method: "none",
    grant_types: ["urn:ietf:params:oauth:grant-type:device_code", "refresh_token"],
    response_types: [],
    redirect_uris: [],
  })),
  features: {
    deviceFlow: { enabled: true },
    resourceIndicators: {
      enabled: true,
      useGrantedResource: () => true,
      getResourceServerInfo: (_context, audience) => ({ audience, scope: "tools", accessTokenFormat: "jwt" }),
    },
  },
  rotateRefreshToken: true,
  ttl: { IdToken: 4 },
});
server.on("request", provider.callback());
console.log(issuer);
