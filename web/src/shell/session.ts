import { useQuery } from "@tanstack/react-query";
import { createContext, use } from "react";
import { api, problemOf, type Schemas } from "../api/client";
import { pollInterval, queryClient, sessionKey } from "../api/queries";

export type Account = Schemas["Account"];
export type Right = "administrator" | "designer";

export const AccountContext = createContext<Account | null>(null);

let reader: string | undefined;

/** Forgets all that was read as someone else, who may have been replaced in another tab. */
function admit(account: Account) {
  if (reader !== undefined && reader !== account.user.id) {
    queryClient.removeQueries({ predicate: ({ queryKey }) => queryKey[0] !== sessionKey[0] });
  }
  reader = account.user.id;
  return account;
}

/** Who is signed in, or null. */
export function useSession() {
  return useQuery({
    queryKey: sessionKey,
    queryFn: () =>
      api.get("/me").then(admit, (error) => (problemOf(error)?.status === 401 ? null : Promise.reject(error))),
  });
}

/** Carries on as someone who has just signed in. */
export function enter(account: Account) {
  queryClient.setQueryData(sessionKey, admit(account));
}

/** Who is signed in, on a page that needs someone to be. */
export function useMe() {
  const account = use(AccountContext);
  if (!account) throw new Error("nobody is signed in");
  const { user } = account;
  const has = (right: Right) => Boolean(user.rights?.includes(right) || user.rights?.includes("administrator"));
  return { ...user, method: account.method, has };
}

const methodsKey = ["sign-in"];

export function useSignInMethods() {
  return useQuery({ queryKey: methodsKey, queryFn: () => api.get("/sign-in") });
}

/** Carries on as the first administrator. The next sign-in must not begin with the setup's form. */
export function enterAfterSetup(account: Account) {
  enter(account);
  queryClient.setQueryData<Schemas["SignInMethods"]>(methodsKey, (old) => old && { ...old, setup: false });
}

export function useCounts() {
  const { id } = useMe();
  return useQuery({
    queryKey: ["counts", id],
    queryFn: () => api.get("/users/{id}/counts", { path: { id } }),
    refetchInterval: pollInterval,
  }).data;
}

/** The processes that this person manages. */
export function useManaged() {
  return useQuery({ queryKey: ["managed"], queryFn: () => api.get("/processes/managed"), staleTime: 60_000 });
}

export function useUnreadNotices() {
  return useQuery({
    queryKey: ["notices", "unread"],
    queryFn: () => api.get("/me/notices/unread"),
    refetchInterval: pollInterval,
  }).data?.unread;
}
