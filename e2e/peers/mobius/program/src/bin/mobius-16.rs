use gateway_16 as gateway;
use mobius_16 as mobius;

type SessionId = mobius::SessionId;

macro_rules! save_whole {
    ($store:expr, $checkpoint:expr) => {
        $store.save($checkpoint.clone(), $checkpoint.context.to_vec(), None)
    };
}

include!("../peer.rs");
