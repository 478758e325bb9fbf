import { defineConfig } from "vite";

// With relative addresses, the built folder works under any path.
export default defineConfig({ base: "./", build: { chunkSizeWarningLimit: 600 } });
