// What the browser draws with.

const gl = document.createElement("canvas").getContext("webgl2");
const names = gl?.getExtension("WEBGL_debug_renderer_info");

export const hasWebGl = gl !== null;

/** There is no graphics card, as in a virtual machine or over a remote desktop. */
export const isSoftware = /swiftshader|llvmpipe|basic render/i.test(
  String(names && gl?.getParameter(names.UNMASKED_RENDERER_WEBGL)),
);
