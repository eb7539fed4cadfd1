// IndexedDB, with promises.

export const answerTo = request => new Promise((resolve, reject) => {
  request.onsuccess = () => resolve(request.result);
  request.onerror = () => reject(request.error);
});

/** Opens a database that has one store. `read` gives that store, and `write` lets a function change it, all or nothing. */
export async function openDatabase(name, store) {
  const opening = indexedDB.open(name, 1);
  opening.onupgradeneeded = () => opening.result.createObjectStore(store);
  const database = await answerTo(opening);
  return {
    read: () => database.transaction(store).objectStore(store),
    write: change => new Promise((resolve, reject) => {
      const transaction = database.transaction(store, "readwrite");
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
      change(transaction.objectStore(store));
      transaction.commit();
    }),
  };
}
