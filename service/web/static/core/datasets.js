// Files as the service keeps them.

import { call, remove, request } from "./api.js";

/** Keeps the files as a dataset for `use`. If that fails, nothing stays behind. */
export async function withDataset(body, use) {
  const dataset = await call("datasets", { body });
  try {
    return await use(dataset);
  } catch (error) {
    // Without an answer, the use may yet have succeeded.
    if (error.status) await remove(`datasets/${dataset.id}`);
    throw error;
  }
}

export const storedFiles = ({ id, files }) =>
  Promise.all(
    files.map(async (name, index) => {
      const response = await request(`datasets/${id}/files/${index}`);
      return new File([await response.blob()], name);
    }),
  );
