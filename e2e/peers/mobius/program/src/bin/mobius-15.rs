use gateway_15 as gateway;
use mobius_15 as mobius;

type SessionId = String;

macro_rules! save_whole {
    ($store:expr, $checkpoint:expr) => {
        $store.save(&$checkpoint, &$checkpoint.context, None)
    };
}

include!("../peer.rs");
