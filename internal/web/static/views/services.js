/** @type {import("../parts.js").View} */
export async function services() {}
